import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";

/** Stands between Sluice and the test database, so that it can be taken away and given back. */
export class Relay {
  url = "";
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((near) => {
    const { hostname, port } = new URL(this.target);
    const far = connect(Number(port || 5432), hostname).setNoDelay();
    for (const [one, other] of [
      [near.setNoDelay(), far],
      [far, near],
    ]) {
      this.sockets.add(one);
      one
        .on("error", () => {})
        .on("close", () => other.destroy())
        .pipe(other);
    }
  });

  constructor(private readonly target: string) {}

  async open() {
    await once(this.server.listen(this.url ? Number(new URL(this.url).port) : 0, "127.0.0.1"), "listening");
    this.url = Object.assign(new URL(this.target), { host: `127.0.0.1:${this.server.address().port}` }).href;
    return this;
  }

  close() {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }
}
