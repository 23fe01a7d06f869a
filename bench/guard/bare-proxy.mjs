// The least that a Node proxy does: no policy, no log and no limits.
import { Agent, createServer, request } from 'node:http';
import { connect } from 'node:net';

const agent = new Agent({ keepAlive: true });
const server = createServer((incoming, response) => {
  const outgoing = request(incoming.url, { agent, method: incoming.method, headers: incoming.headers }, (answer) => {
    answer.pipe(response.writeHead(answer.statusCode, answer.headers));
  });
  incoming.pipe(outgoing.on('error', () => response.destroy()));
});
server.on('connect', (incoming, client) => {
  const [host, port] = incoming.url.split(':');
  const destination = connect({ host, port, noDelay: true }, () => {
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    client.pipe(destination).pipe(client);
  });
  destination.on('error', () => client.destroy());
  client.on('error', () => destination.destroy());
});
server.listen(0, '127.0.0.1', () => console.error(`listening on http://127.0.0.1:${server.address().port}`));
