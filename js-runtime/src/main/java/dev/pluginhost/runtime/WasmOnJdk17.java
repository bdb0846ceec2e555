package dev.pluginhost.runtime;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.ISUB;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/**
 * GraalWasm's parser calls {@code List.removeLast}, which came with JDK 21, for every module that
 * has data or a global. On an older JDK this defines that one class ahead of its class loader, with
 * the call spelled out. Delete it when the project requires JDK 21.
 */
final class WasmOnJdk17 {
  private static final int FIRST_JDK_WITH_REMOVE_LAST = 21;
  private static final String PARSER = "/org/graalvm/wasm/BinaryParser.class";
  private static final String CLASS_IN_ITS_PACKAGE = "org.graalvm.wasm.Assert";
  private static final String LIST = "java/util/List";

  private static boolean prepared;

  private WasmOnJdk17() {}

  /** Must be called before the first module is parsed. */
  static synchronized void prepare() throws IOException, ReflectiveOperationException {
    if (prepared || Runtime.version().feature() >= FIRST_JDK_WITH_REMOVE_LAST) {
      return;
    }
    Class<?> neighbour = Class.forName(CLASS_IN_ITS_PACKAGE);
    try (InputStream original = neighbour.getResourceAsStream(PARSER)) {
      MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup())
          .defineClass(Rewriter.rewrite(original));
    }
    prepared = true;
  }

  private static final class Rewriter extends ClassVisitor {
    private Rewriter(ClassVisitor next) {
      super(ASM9, next);
    }

    static byte[] rewrite(InputStream original) throws IOException {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      new ClassReader(original).accept(new Rewriter(writer), 0);
      return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String type, String signature, String[] exceptions) {
      return new MethodVisitor(ASM9, super.visitMethod(access, name, type, signature, exceptions)) {
        @Override
        public void visitMethodInsn(
            int opcode, String owner, String method, String descriptor, boolean ofInterface) {
          if (!owner.equals(LIST) || !method.equals("removeLast")) {
            super.visitMethodInsn(opcode, owner, method, descriptor, ofInterface);
            return;
          }
          // list.remove(list.size() - 1)
          super.visitInsn(DUP);
          super.visitMethodInsn(INVOKEINTERFACE, LIST, "size", "()I", true);
          super.visitInsn(ICONST_1);
          super.visitInsn(ISUB);
          super.visitMethodInsn(INVOKEINTERFACE, LIST, "remove", "(I)Ljava/lang/Object;", true);
        }
      };
    }
  }
}
