// Every view has a URL. All of it is after the #, so no query or name reaches a server's log.

import { signal } from "@preact/signals";
import { formatAddress, parseAddress, type Address, type Options } from "./text/address";

export const route = signal<Address>(parseAddress(location.hash));

/** Options that every link keeps. */
function lasting(): Options {
  return { mind: route.peek().options.mind };
}

export function to(path: string[], options: Options = {}): string {
  return formatAddress(path, { ...lasting(), ...options });
}

/** This view, with some options changed. An undefined or empty one is dropped. */
export function here(changes: Options): string {
  return formatAddress(route.value.path, { ...route.value.options, ...changes });
}

export function go(address: string): void {
  location.hash = address;
}

/** Leaves no step in the browser's history. */
export function replace(address: string): void {
  history.replaceState(history.state, "", address);
  route.value = parseAddress(address);
}

export function numberOption(name: string): number {
  const value = Number(route.value.options[name]);
  return Number.isSafeInteger(value) && value > 0 ? value : 0;
}

addEventListener("hashchange", () => {
  route.value = parseAddress(location.hash);
});
