import { Check, Copy } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

/** Text to be copied. Browsers have no clipboard without TLS, so one click also selects it. */
export function Secret({ text }: { text: string }): VNode {
  const [isCopied, setCopied] = useState(false);
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => null,
    );
  return (
    <div class="secret">
      <code>{text}</code>
      {isSecureContext && (
        <button onClick={copy}>
          {isCopied ? <Check /> : <Copy />}
          {isCopied ? "Copied" : "Copy"}
        </button>
      )}
    </div>
  );
}
