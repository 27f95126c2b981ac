import { BlockList, isIP } from "node:net";

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  // The two usual loopback addresses are compared directly, because BlockList is slow.
  if (host === "localhost" || host === "127.0.0.1") return true;
  const address = host.replace(/^\[|\]$/g, "");
  return isIP(address) !== 0 && loopback.check(address, isIP(address) === 6 ? "ipv6" : "ipv4");
}
