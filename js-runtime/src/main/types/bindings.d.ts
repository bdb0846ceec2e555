// The Java bindings as the runtime's scripts see them. Each mirrors the exposed methods of one class.

/** Opens a binding. Given to the runtime's own scripts only. */
declare function binding<Name extends keyof Bindings>(name: Name): Bindings[Name];

declare const Graal: {
  setUnhandledPromiseRejectionHandler(handler: (reason: unknown, promise: Promise<unknown>) => void): void;
};

declare const AsyncContext: {
  Snapshot: new () => { run(callback: Function, ...args: unknown[]): any };
  Variable: new () => { get(): any; run(value: unknown, callback: Function, ...args: unknown[]): any };
};

interface Bindings {
  realm: {
    compile(path: string): Function;
    open(name: string): unknown;
    resolveBuiltin(specifier: string): string | null;
    builtinFile(name: string): string | null;
    builtinExports(name: string): string;
    builtinNames(): string[];
    createRequire(filename: string): NodeJS.Require;
    prepareWebAssembly(): void;
    directory(): string;
    environment(): Record<string, string>;
    now(): number;
    post(task: () => void): void;
    startTimer(id: number, delayMillis: number, task: () => void): void;
    stopTimer(id: number): void;
    requestTicks(): void;
    setHeld(held: boolean): void;
    sleep(millis: number): void;
    write(descriptor: number, text: string): void;
    uncaught(error: unknown): void;
    unhandledRejection(reason: unknown): void;
    unsupported(feature: string): void;
    nativeCode(name: string): void;
    listening(address: string): void;
    exit(code: number): never;
  };
  os: {
    platform(): string;
    arch(): string;
    release(): string;
    userName(): string;
    userHome(): string;
    userIds(): [number, number];
    hostname(): string;
    pid(): number;
    parentPid(): number;
    processors(): number;
    cpuMicros(): number;
    load(): number;
    uptimeSeconds(): number;
    heapLimit(): number;
    memory(): { total: number; free: number; heapTotal: number; heapUsed: number };
    addresses(): { name: string; address: string; prefix: number; mac: string; internal: boolean }[];
  };
  text: {
    encode(text: string, encoding: string): Uint8Array<ArrayBuffer>;
    decode(bytes: ArrayBufferView, encoding: string): string;
    utf8Length(text: string): number;
    percentEncode(text: string, reserved: string): string;
    compare(left: Uint8Array, right: Uint8Array): number;
    indexOf(bytes: Uint8Array, wanted: Uint8Array, from: number, backwards: boolean): number;
    decoder(charset: string, fatal: boolean): { decode(bytes: ArrayBufferView, last: boolean): string };
    domainToAscii(domain: string): string | null;
    domainToUnicode(domain: string): string;
    normalizeIpv6(address: string): string | null;
  };
  formats: Record<'parseJsonc' | 'parseToml' | 'parseYaml', (text: string) => string>;
  fastHash: {
    wyhash(data: Uint8Array, seed: string): string;
    xxHash32(data: Uint8Array, seed: number): number;
  };
  files: {
    exists(path: string): boolean;
    isExecutableFile(path: string): boolean;
    access(path: string, mode: number): void;
    stat(path: string, follow: boolean): number[];
    list(path: string): string;
    kinds(path: string, names: string[]): number[];
    readText(path: string): string;
    readBytes(path: string): Uint8Array<ArrayBuffer>;
    open(path: string, flags: number, mode: number): OpenFile;
    mkdir(path: string, mode: number): void;
    rmdir(path: string): void;
    unlink(path: string): void;
    rename(from: string, to: string): void;
    copy(from: string, to: string, exclusive: boolean): void;
    link(existing: string, path: string): void;
    symlink(target: string, path: string): void;
    readlink(path: string): string;
    realpath(path: string): string;
    chmod(path: string, mode: number): void;
    chown(path: string, uid: number, gid: number, follow: boolean): void;
    utimes(path: string, accessedMillis: number, modifiedMillis: number, follow: boolean): void;
    space(path: string): [blockSize: number, total: number, free: number, usable: number];
    watch(
      path: string,
      recursive: boolean,
    ): { next(): Promise<{ type: string; name: string }[] | null>; close(): void };
  };
  processes: {
    spawn(
      command: string[],
      directory: string,
      env: Record<string, string>,
      stdio: string[],
      detached: boolean,
      verbatim: boolean,
    ): Child;
    signal(pid: number, signal: number): void;
  };
  crypto: {
    random(size: number): Uint8Array<ArrayBuffer>;
    uuid(): string;
    digest(algorithm: string): Digest;
    hmac(algorithm: string, key: Uint8Array): Digest;
    pbkdf2(
      algorithm: string,
      password: Uint8Array,
      salt: Uint8Array,
      rounds: number,
      size: number,
    ): Uint8Array<ArrayBuffer>;
    equal(left: Uint8Array, right: Uint8Array): boolean;
    cipher(
      mode: string,
      encrypt: boolean,
      key: Uint8Array,
      iv: Uint8Array,
      padded: boolean,
      tagBytes: number,
    ): {
      authenticate(data: Uint8Array): void;
      update(data: Uint8Array): Uint8Array<ArrayBuffer>;
      finish(): Uint8Array<ArrayBuffer>;
    };
  };
  zlib: {
    checksum(algorithm: string, data: Uint8Array): number;
    codec(
      format: string,
      compress: boolean,
      level: number,
    ): {
      update(data: Uint8Array, flush: boolean): Uint8Array<ArrayBuffer>;
      finish(): Uint8Array<ArrayBuffer>;
    };
  };
  sockets: {
    lookup(host: string): Promise<string[]>;
    open(): NativeSocket;
    listen(host: string | null, port: number, path: string | null): NativeServer;
  };
  http: {
    open(): {
      send(
        scheme: string,
        host: string,
        port: number,
        proxyHost: string | null,
        proxyPort: number,
        method: string,
        target: string,
        headers: Record<string, string>,
        body: Uint8Array | null,
      ): Promise<{ status: number; statusText: string; headers: [string, string][] }>;
      read(): Promise<Uint8Array<ArrayBuffer> | null>;
      close(): void;
    };
  };
  sqlite: {
    open(path: string | null, readOnly: boolean, create: boolean): NativeDatabase;
  };
}

interface OpenFile {
  read(size: number, position: number): Uint8Array<ArrayBuffer>;
  write(bytes: ArrayBufferView, position: number): number;
  writeText(text: string): void;
  truncate(size: number): void;
  sync(): void;
  size(): number;
  close(): void;
}

interface Child {
  pid(): number;
  read(descriptor: number): Promise<Uint8Array<ArrayBuffer> | null>;
  write(bytes: Uint8Array): Promise<void>;
  closePipe(descriptor: number): Promise<void>;
  exited(): Promise<number>;
  outputDue(): Promise<void>;
  signal(signal: number): boolean;
  communicate(
    input: Uint8Array,
    timeoutMillis: number,
    maxBytes: number,
    signal: number,
  ): {
    status: number;
    stdout: Uint8Array<ArrayBuffer>;
    stderr: Uint8Array<ArrayBuffer>;
    failure: string | null;
  };
}

interface Digest {
  update(bytes: Uint8Array): void;
  finish(): Uint8Array<ArrayBuffer>;
  copy(): Digest;
}

interface SocketEnd {
  address: string;
  family: string;
  port: number;
}

interface NativeSocket {
  connect(host: string | null, port: number, path: string | null): Promise<void>;
  secure(serverName: string, verify: boolean, authorities: string | null): Promise<void>;
  read(): Promise<Uint8Array<ArrayBuffer> | null>;
  write(bytes: Uint8Array): Promise<void>;
  shutdown(): Promise<void>;
  local(): SocketEnd | null;
  remote(): SocketEnd | null;
  close(): void;
}

interface NativeServer {
  accept(): Promise<NativeSocket | null>;
  local(): SocketEnd | null;
  close(): void;
}

interface NativeDatabase {
  execute(sql: string): void;
  prepare(sql: string): NativeStatement;
  serialize(): Uint8Array<ArrayBuffer>;
  close(): void;
}

interface NativeStatement {
  columns(): string[];
  query(parameters: unknown[], limit: number, exactIntegers: boolean): any[][];
}
