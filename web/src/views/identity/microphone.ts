import { ServerError } from "../../server/http";

const RATE = 16_000;

function asWav(samples: Float32Array): Uint8Array {
  const bytes = new Uint8Array(44 + samples.length * 2);
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode("RIFF    WAVEfmt                     data"));
  const words = {
    4: bytes.length - 8,
    16: 16,
    24: RATE,
    28: RATE * 2,
    40: samples.length * 2,
  };
  for (const [at, value] of Object.entries(words)) view.setUint32(Number(at), value, true);
  const halves = { 20: 1, 22: 1, 32: 2, 34: 16 };
  for (const [at, value] of Object.entries(halves)) view.setUint16(Number(at), value, true);
  samples.forEach((sample, n) => {
    view.setInt16(44 + n * 2, Math.max(-1, Math.min(1, sample)) * 32_767, true);
  });
  return bytes;
}

async function openMicrophone(): Promise<MediaStream> {
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: true });
  } catch {
    throw new ServerError(
      "forbidden",
      "The microphone cannot be used, so your voice cannot be checked. Allow it for this site, or use your passphrase.",
    );
  }
}

/** A WAV file in base 64. The microphone is open only meanwhile. */
export async function recordSpeech(seconds: number): Promise<string> {
  const stream = await openMicrophone();
  try {
    const recorder = new MediaRecorder(stream);
    const recorded = new Promise<Blob>((done) => {
      recorder.ondataavailable = ({ data }) => done(data);
    });
    recorder.start();
    setTimeout(() => recorder.stop(), seconds * 1000);
    const encoded = await (await recorded).arrayBuffer();
    const audio = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(encoded);
    const bytes = asWav(audio.getChannelData(0));
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}
