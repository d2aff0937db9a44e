import type { VNode } from "preact";
import { Browsers } from "./Browsers";
import { Tokens } from "./Tokens";

export function Access(): VNode {
  return (
    <>
      <Tokens />
      <Browsers />
    </>
  );
}
