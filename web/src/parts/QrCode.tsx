import type { VNode } from "preact";
import { encode } from "uqr";

export function QrCode({ text }: { text: string }): VNode {
  const { data, size } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${String(x)} ${String(y)}h1v1h-1z` : "")),
  );
  return (
    <svg
      class="qr"
      role="img"
      aria-label="The link, as a QR code"
      viewBox={[0, 0, size, size].join(" ")}
    >
      <path d={squares.join("")} />
    </svg>
  );
}
