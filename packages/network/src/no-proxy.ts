import { BlockList, isIP } from "node:net";

/** To a proxy, these would mean its own machine. */
const LOOPBACK = ["localhost", "127.0.0.0/8", "::1"];

export const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, "$1");
export const portOf = (url: URL): string => url.port || (url.protocol === "https:" ? "443" : "80");

const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 4 ? "ipv4" : "ipv6");

function isInRange(address: string, range: string): boolean {
  const [first = "", written] = range.split("/");
  const most = isIP(first) === 4 ? 32 : 128;
  const bits = written === undefined ? most : Number.parseInt(written, 10);
  if (!isIP(first) || !(bits >= 0 && bits <= most)) return false;
  const list = new BlockList();
  list.addSubnet(first, bits, familyOf(first));
  return list.check(address, familyOf(address));
}

/** Whether the target is on loopback or in `NO_PROXY`. */
export function isExempt(target: URL, noProxy: string): boolean {
  const host = withoutBrackets(target.hostname).replace(/\.$/, "");
  return [...LOOPBACK, ...(noProxy.toLowerCase().match(/[^\s,]+/g) ?? [])].some((entry) => {
    const [, name = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
    if (port && port !== portOf(target)) return false;
    if (name === "*") return true;
    if (isIP(host)) return isInRange(host, withoutBrackets(name));
    return `.${host}`.endsWith(`.${name.replace(/^\*?\.|\.$/g, "")}`);
  });
}
