import { lookup } from 'node:dns/promises';

/** Every address of a host name. */
export type LookUp = (name: string) => Promise<string[]>;

export const lookUpName: LookUp = async (name) => (await lookup(name, { all: true })).map(({ address }) => address);

const LOCAL_NAME = /(^|\.)localhost\.?$/;

/** Whether a URL's host is, or resolves to, anything but a public address. Rejects when the name is unknown. */
export async function isLocalHost(hostname: string, lookUp: LookUp): Promise<boolean> {
  if (LOCAL_NAME.test(hostname)) return true;
  const { default: ipaddr } = await import('ipaddr.js');
  const host = hostname.replace(/^\[|\]$/g, '');
  const addresses = ipaddr.isValid(host) ? [host] : await lookUp(host);
  return addresses.some((address) => {
    const parsed = ipaddr.process(address);
    // An IPv6-only network reaches IPv4 hosts through a prefix before their address.
    const meant = parsed.range() === 'rfc6052' ? ipaddr.fromByteArray(parsed.toByteArray().slice(-4)) : parsed;
    return meant.range() !== 'unicast';
  });
}
