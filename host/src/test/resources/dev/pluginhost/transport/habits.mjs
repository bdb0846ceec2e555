// The table of odd servers. Each row changes one thing about the plain server of odd-servers.mjs:
//   reply(message)         the response in place of the usual one
//   http(exchange, state)  sees each HTTP request first, and returns something if it has dealt with it
//   wire                   'stdio' or 'sse' in place of Streamable HTTP
//   path                   that of its URL
//   endpoint, accept       the endpoint that its SSE stream names, and how that takes a POST
//   hostOnly               the SDK's client cannot use it
import zlib from 'node:zlib';

const EVENTS = { 'content-type': 'text/event-stream' };
const JSON_TYPE = { 'content-type': 'application/json' };

export const event = (message) => `data: ${JSON.stringify(message)}\n\n`;
export const fault = ({ id }, code, message) => ({ jsonrpc: '2.0', id, error: { code, message } });
export const json = (response, body, status = 200) => response.writeHead(status, JSON_TYPE).end(JSON.stringify(body));

const isRequest = (message) => message.id !== undefined && message.method !== undefined;
const isNotification = (message) => message.id === undefined && message.method !== undefined;
const isCall = (message) => message.method === 'tools/call';
const declared = (message) => message.params?.capabilities ?? {};
const hasModes = (message) => Object.keys(declared(message).elicitation ?? {}).length > 0;
const rejects = (isBad) => (message) => (isBad(message) ? fault(message, -32602, 'unknown field') : undefined);
const greets = (fields) => (message) =>
  message.method === 'initialize' ? { jsonrpc: '2.0', id: message.id, result: greeting(fields) } : undefined;

export const greeting = (fields) => ({
  protocolVersion: '2025-06-18',
  capabilities: { tools: {} },
  serverInfo: { name: 'odd', version: '1' },
  ...fields,
});

/** Answers each request by `write(response, answer)`. */
const answering = (write) => ({
  http: ({ message, response, answer }) => isRequest(message) && (write(response, answer()), true),
});

const encoded = (encoding, compress) =>
  answering((response, answer) =>
    response.writeHead(200, { ...JSON_TYPE, 'content-encoding': encoding }).end(compress(JSON.stringify(answer))),
  );

const raw = (head) =>
  answering(({ socket }, answer) => socket.end(`${head}\r\ncontent-type: application/json\r\n\r\n${JSON.stringify(answer)}`));

/** Ends a call's POST by `dismiss`, and sends its answer on the GET stream. */
const answeringOnGet = (dismiss) => ({
  http({ request, response, message, answer }, state) {
    state.stream ??= new Promise((resolve) => (state.opened = resolve));
    if (request.method === 'GET') return state.opened(response.writeHead(200, EVENTS)), response.flushHeaders(), true;
    if (!isCall(message)) return false;
    dismiss(response);
    return state.stream.then((stream) => setTimeout(() => stream.write(event(answer())), 50));
  },
});

/** An SSE server that meets the POST of a Streamable HTTP client by `meet`. */
const sseMeeting = (meet) => ({
  wire: 'sse',
  http: (exchange) => exchange.request.method === 'POST' && exchange.path === '/mcp' && (meet(exchange), true),
});

export default {
  plain: {},

  // The handshake
  'rejects-modes': { reply: rejects(hasModes) },
  'rejects-modes-with-400': { http: ({ message, response }) => hasModes(message) && response.writeHead(400).end() },
  'rejects-modes-with-500-on-sse': {
    wire: 'sse',
    http: ({ message, response, path }) => path !== '/mcp' && hasModes(message) && response.writeHead(500).end(),
  },
  'rejects-modes-and-streams-to-anyone': {
    reply: rejects(hasModes),
    http: ({ request, response }) => request.method === 'GET' && (response.writeHead(200, EVENTS).flushHeaders(), true),
  },
  'dies-of-modes': { wire: 'stdio', reply: (message) => (hasModes(message) ? process.exit(1) : undefined) },
  'dies-of-elicitation': {
    wire: 'stdio',
    reply(message) {
      if (declared(message).elicitation) throw new Error('unknown field "elicitation"');
    },
  },
  'rejects-any-capability': { reply: rejects((message) => Object.keys(declared(message)).length > 0) },
  'rejects-meta-in-handshake': { reply: rejects(({ method, params }) => method === 'initialize' && params._meta) },
  'rejects-empty-params': { reply: rejects(({ params }) => params && Object.keys(params).length === 0) },
  'revision-2024-10-07': { reply: greets({ protocolVersion: '2024-10-07' }) },

  // Lists
  'declares-nothing': { reply: greets({ capabilities: {} }) },
  'rejects-its-empty-cursor': {
    reply(message) {
      if (message.method !== 'tools/list') return undefined;
      const result = { tools: [{ name: 'echo', inputSchema: { type: 'object' } }], nextCursor: '' };
      return message.params?.cursor === '' ? fault(message, -32602, 'bad cursor') : { jsonrpc: '2.0', id: message.id, result };
    },
  },
  'has-404-for-templates': {
    reply: greets({ capabilities: { tools: {}, resources: {} } }),
    http: ({ message, response }) => message.method === 'resources/templates/list' && response.writeHead(404).end(),
  },
  'takes-one-request-at-a-time': {
    reply: greets({ capabilities: { tools: {}, prompts: {} } }),
    http({ message, response, answer }, state) {
      if (message.method === 'initialize') state.spoiled = false;
      if (message.method === 'prompts/list') state.spoiled = true;
      if (message.method !== 'tools/list') return false;
      return setTimeout(() => (state.spoiled ? response.writeHead(409).end() : json(response, answer())), 100);
    },
  },
  'dies-of-templates': {
    wire: 'stdio',
    reply: (message) =>
      message.method === 'resources/templates/list'
        ? process.exit(1)
        : greets({ capabilities: { tools: {}, resources: {} } })(message),
  },

  // Notifications and streams
  'streams-after-a-notification': {
    http: ({ message, response }) => isNotification(message) && response.writeHead(200, EVENTS).write(': open\n\n'),
  },
  'never-ends-its-202': {
    http: ({ message, response }) => isNotification(message) && (response.writeHead(202).flushHeaders(), true),
  },
  'answers-notifications': {
    http: ({ message, response }) => isNotification(message) && json(response, fault({ id: null }, -32601, 'unknown')),
  },
  'has-404-for-notifications': {
    hostOnly: true,
    http: ({ message, response }) => isNotification(message) && response.writeHead(404).end(),
  },
  'keeps-streams-open': answering((response, answer) => response.writeHead(200, EVENTS).write(event(answer))),
  'errs-and-then-answers': answering((response, answer) =>
    response.writeHead(200, EVENTS).write(event(fault({ id: 'other' }, -32603, 'noise')), () =>
      setTimeout(() => response.end(event(answer)), 50),
    ),
  ),
  'answers-on-get-after-202': answeringOnGet((response) => response.writeHead(202).end()),
  'answers-on-get-after-an-empty-stream': answeringOnGet((response) => response.writeHead(200, EVENTS).end()),
  'answers-on-get-beside-an-open-stream': answeringOnGet((response) => response.writeHead(200, EVENTS).flushHeaders()),
  'resumes-at-the-second-try': {
    http({ request, response, message, answer }, state) {
      if (isCall(message)) {
        Object.assign(state, { owed: answer(), refused: false });
        return response.writeHead(200, EVENTS).end('id: 1\nretry: 20\ndata:\n\n');
      }
      if (!request.headers['last-event-id']) return false;
      if (state.refused) return response.writeHead(200, EVENTS).end(event(state.owed));
      state.refused = true;
      return response.writeHead(409).end();
    },
  },
  'resets-get': { http: ({ request }) => request.method === 'GET' && request.socket.destroy() },
  'has-a-page-at-get': {
    http: ({ request, response }) => request.method === 'GET' && response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'),
  },

  // Bodies
  'answers-in-a-batch': answering((response, answer) => json(response, [answer])),
  'answers-under-a-string': answering((response, answer) => json(response, { ...answer, id: String(answer.id) })),
  'answers-with-201': answering((response, answer) => json(response, answer, 201)),
  'begins-with-a-bom': answering((response, answer) => response.writeHead(200, JSON_TYPE).end(`\uFEFF${JSON.stringify(answer)}`)),
  'spreads-an-event-over-lines': answering((response, answer) =>
    response
      .writeHead(200, { 'content-type': 'Text/Event-Stream; charset=UTF-8' })
      .end(`${JSON.stringify(answer, null, 1).replace(/^/gm, 'data:').replaceAll('\n', '\r')}\r\n\r\n`),
  ),
  gzip: encoded('gzip', zlib.gzipSync),
  deflate: encoded('deflate', zlib.deflateSync),
  brotli: encoded('br', zlib.brotliCompressSync),
  'gzips-an-open-stream': answering((response, answer) => {
    const gzip = zlib.createGzip({ flush: zlib.constants.Z_SYNC_FLUSH });
    gzip.pipe(response.writeHead(200, { ...EVENTS, 'content-encoding': 'gzip' }));
    gzip.write(event(answer));
  }),

  // HTTP
  'speaks-http-1-0': raw('HTTP/1.0 200 OK'),
  'gives-no-reason-phrase': raw('HTTP/1.1 200\r\nconnection: close'),
  'has-latin-1-in-headers': raw('HTTP/1.1 200 Trouvé\r\nconnection: close\r\nserver: café'),
  'has-long-headers': answering((response, answer) => json(response.setHeader('x-policy', 'x'.repeat(12_000)), answer)),
  'sends-interim-responses': answering((response, answer) => {
    response.writeProcessing();
    response.writeEarlyHints({ link: '</a.css>; rel=preload' });
    json(response, answer);
  }),
  'redirects-to-an-unescaped-path': {
    http: ({ path, response }) => path === '/mcp' && response.writeHead(307, { location: '/my mcp/?v={1|2}' }).end(),
  },
  'has-an-odd-path': {
    path: '//a%2Fb;c/mcp?key=a%2Bb',
    http: ({ request, response }) => request.url !== '//a%2Fb;c/mcp?key=a%2Bb' && response.writeHead(404).end(),
  },
  'reads-headers-in-lower-case': {
    http: ({ request, response, message }) =>
      isCall(message) && !request.rawHeaders.includes('mcp-session-id') && response.writeHead(400).end(),
  },
  'renames-its-session': {
    http({ request, response, message }) {
      if (!isCall(message)) return false;
      const { text } = message.params.arguments;
      if (text.endsWith('again') && request.headers['mcp-session-id'] !== 'second') return response.writeHead(403).end();
      response.setHeader('mcp-session-id', 'second');
      return false;
    },
  },
  'balances-by-a-cookie': {
    hostOnly: true,
    http({ request, response, message }) {
      response.setHeader('set-cookie', ['node=b; Path=/; HttpOnly', 'elsewhere=1; Path=/other', 'gone=1; Max-Age=0']);
      return isRequest(message) && message.method !== 'initialize' && request.headers.cookie !== 'node=b' && response.writeHead(404).end();
    },
  },

  // The way to SSE
  sse: { wire: 'sse' },
  'sse-with-an-error-for-post': sseMeeting(({ response, message }) => json(response, fault(message, -32000, 'no sessionId'), 400)),
  'sse-with-an-error-under-200': sseMeeting(({ response, message }) => json(response, fault(message, -32601, 'use GET'))),
  'sse-with-a-page-for-post': sseMeeting(({ response }) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>')),
  'sse-with-502-for-post': sseMeeting(({ response }) => response.writeHead(502).end()),
  'sse-with-a-redirect-for-post': sseMeeting(({ response }) => response.writeHead(302, { location: '/mcp' }).end()),
  'sse-that-resets-post': sseMeeting(({ request }) => request.socket.destroy()),
  'sse-that-accepts-post': sseMeeting(({ response }) => response.writeHead(202).end()),
  'sse-that-streams-to-post': sseMeeting(({ response }) => response.writeHead(200, EVENTS).write('event: endpoint\ndata: /m\n\n')),
  'sse-that-ignores-post': sseMeeting(() => {}),
  'sse-at-the-bare-origin': { wire: 'sse', path: '', endpoint: 'messages' },
  'sse-with-an-unescaped-endpoint': { wire: 'sse', endpoint: '../messages/{a b}' },
  'sse-that-never-ends-its-202': { wire: 'sse', accept: (response) => response.writeHead(202).flushHeaders() },
  'sse-that-moves-its-endpoint': {
    wire: 'sse',
    http({ message, response, path, stream }) {
      if (message.method === 'tools/list') stream.write(`event: endpoint\ndata: /moved?stream=${stream.number}\n\n`);
      return isCall(message) && path !== '/moved' && response.writeHead(410).end();
    },
  },

  // Standard input and output
  stdio: { wire: 'stdio' },
  'chatters-on-stdout': { wire: 'stdio', reply: () => void process.stdout.write('ready\r\n\r\n{"level":"info"}\n') },
};
