// The "public" site of the guard's and the proxy's benchmarks.
import { createServer } from 'node:http';

const page = Buffer.alloc(2048, 'a');
const server = createServer({ keepAliveTimeout: 600_000 }, (_request, response) => {
  response.writeHead(200, { 'content-type': 'text/plain', 'content-length': page.length }).end(page);
});
server.listen(0, '127.0.0.2', () => console.error(`listening on http://127.0.0.2:${server.address().port}`));
