import type { Input } from "./call";
import { readReply, ServerError, token, unreachable } from "./http";
import type { Imported } from "./replies";

export const LARGEST_UPLOAD = 16e9;

/** `fetch` cannot tell how much it has sent. */
export async function upload(
  file: Blob,
  options: Input,
  onSent: (bytes: number) => void,
  abort: AbortSignal,
): Promise<Imported> {
  const sending = new XMLHttpRequest();
  await new Promise((end) => {
    sending.open("POST", "v1/upload/file");
    sending.setRequestHeader("Authorization", `Bearer ${token.peek() ?? ""}`);
    sending.setRequestHeader("Keepstone-Options", encodeURIComponent(JSON.stringify(options)));
    sending.upload.onprogress = (event) => onSent(event.loaded);
    sending.onloadend = end;
    abort.onabort = () => sending.abort();
    sending.send(file);
  });
  if (abort.aborted) throw new ServerError("interrupted", "Stopped.");
  if (sending.status === 0) throw unreachable();
  return readReply(sending.status, sending.responseText) as Imported;
}
