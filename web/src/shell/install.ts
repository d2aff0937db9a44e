interface TrustedTypes {
  createPolicy: (
    name: string,
    rules: { createScriptURL: () => string },
  ) => { createScriptURL: (url: string) => string };
}

const WORKER = "offline.js";

/** Browsers allow this on loopback and over TLS. The app works the same without it. */
export function installOfflineCopy(): void {
  if (!("serviceWorker" in navigator)) return;
  const policy = (window as { trustedTypes?: TrustedTypes }).trustedTypes?.createPolicy(
    "service-worker",
    { createScriptURL: () => WORKER },
  );
  navigator.serviceWorker.register(policy?.createScriptURL(WORKER) ?? WORKER).catch(() => null);
}
