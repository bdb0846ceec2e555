package dev.pluginhost.runtime.binding;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The hashes of {@code Bun.hash}, whose values scripts store and show. Not cryptographic. */
final class FastHashBinding implements Binding {
  private static final long[] WY = {
    0xa0761d6478bd642fL, 0xe7037ed1a0b428dbL, 0x8ebc6af09c88c6e3L, 0x589965cc75374cc3L
  };
  private static final int[] XX = {0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f, 0x165667b1};

  /** The seed and the result are unsigned 64-bit numbers, in decimal. */
  @Exposed
  String wyhash(byte[] data, String seed) {
    ByteBuffer in = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
    int length = data.length;
    long state = Long.parseUnsignedLong(seed);
    state ^= mix(state ^ WY[0], WY[1]);
    long a = 0;
    long b = 0;
    if (length > 16) {
      state = absorb(in, state);
      a = in.getLong(length - 16);
      b = in.getLong(length - 8);
    } else if (length >= 4) {
      int quarter = (length >> 3) << 2;
      a = pair(in, 0, quarter);
      b = pair(in, length - 4, length - 4 - quarter);
    } else if (length > 0) {
      a = (data[0] & 0xffL) << 16 | (data[length >> 1] & 0xffL) << 8 | (data[length - 1] & 0xffL);
    }
    a ^= WY[1];
    b ^= state;
    return Long.toUnsignedString(mix((a * b) ^ WY[0] ^ length, highProduct(a, b) ^ WY[1]));
  }

  @Exposed
  long xxHash32(byte[] data, long unsignedSeed) {
    ByteBuffer in = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
    int seed = (int) unsignedSeed;
    int hash = (data.length >= 16 ? stripes(in, seed) : seed + XX[4]) + data.length;
    while (in.remaining() >= 4) {
      hash = Integer.rotateLeft(hash + in.getInt() * XX[2], 17) * XX[3];
    }
    while (in.hasRemaining()) {
      hash = Integer.rotateLeft(hash + (in.get() & 0xff) * XX[4], 11) * XX[0];
    }
    hash = (hash ^ (hash >>> 15)) * XX[1];
    hash = (hash ^ (hash >>> 13)) * XX[2];
    return Integer.toUnsignedLong(hash ^ (hash >>> 16));
  }

  private static int stripes(ByteBuffer in, int seed) {
    int[] lanes = {seed + XX[0] + XX[1], seed + XX[1], seed, seed - XX[0]};
    while (in.remaining() >= 16) {
      for (int i = 0; i < lanes.length; i++) {
        lanes[i] = Integer.rotateLeft(lanes[i] + in.getInt() * XX[1], 13) * XX[0];
      }
    }
    return Integer.rotateLeft(lanes[0], 1)
        + Integer.rotateLeft(lanes[1], 7)
        + Integer.rotateLeft(lanes[2], 12)
        + Integer.rotateLeft(lanes[3], 18);
  }

  private static long absorb(ByteBuffer in, long start) {
    long[] lanes = {start, start, start};
    while (in.remaining() > 48) {
      for (int i = 0; i < lanes.length; i++) {
        lanes[i] = mix(in.getLong() ^ WY[i + 1], in.getLong() ^ lanes[i]);
      }
    }
    long state = lanes[0] ^ lanes[1] ^ lanes[2];
    while (in.remaining() > 16) {
      state = mix(in.getLong() ^ WY[1], in.getLong() ^ state);
    }
    return state;
  }

  private static long pair(ByteBuffer in, int high, int low) {
    return (long) in.getInt(high) << 32 | Integer.toUnsignedLong(in.getInt(low));
  }

  private static long mix(long a, long b) {
    return (a * b) ^ highProduct(a, b);
  }

  /** The upper half of the unsigned 128-bit product. */
  private static long highProduct(long a, long b) {
    return Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
  }
}
