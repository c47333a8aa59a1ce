// Preloaded into a third-party server that would listen on every interface. It binds loopback and prints its port.
const { Server } = require("node:net");

const listen = Server.prototype.listen;
Server.prototype.listen = function listenOnLoopback(_port, callback) {
  this.once("listening", () => console.log(`port ${this.address().port}`));
  return listen.call(this, 0, "127.0.0.1", callback);
};
