// Preloaded into the client. Some scenarios name other hosts that a client must not contact, so their DNS lookups fail.
const dns = require("node:dns");

const { lookup } = dns;
dns.lookup = (host, ...rest) =>
  ["localhost", "127.0.0.1"].includes(host) ? lookup(host, ...rest) : rest.at(-1)(new Error(`${host} is not loopback`));
