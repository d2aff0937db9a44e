// Usage: node build.mjs FILE.c. Bundles the app, and writes its files as C for src/http/app.cpp.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, extname, join, relative } from "node:path";
import { build } from "esbuild";

const root = import.meta.dirname;

const MEDIA_TYPES = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".webmanifest": "application/manifest+json",
  ".woff2": "font/woff2",
};

const options = {
  absWorkingDir: root,
  outdir: root,
  bundle: true,
  minify: true,
  write: false,
  legalComments: "none",
  target: ["chrome123", "firefox128", "safari17.5"],
};

function licences(inputs) {
  const folders = inputs.flatMap(
    (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set(folders)]
    .sort()
    .map((folder) => {
      const { name, version } = JSON.parse(readFileSync(join(root, folder, "package.json")));
      const file = readdirSync(join(root, folder)).find((each) => /^licen[sc]e/i.test(each));
      if (!file) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
      return `${name} ${version}\n\n${readFileSync(join(root, folder, file), "utf8").trim()}\n`;
    })
    .join(`\n${"-".repeat(80)}\n\n`);
}

/** By path, without the first slash. */
async function appFiles() {
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: { app: "src/main.tsx", style: "src/styles/index.css" },
    entryNames: "assets/[name]-[hash]",
    chunkNames: "assets/[name]-[hash]",
    assetNames: "assets/[name]-[hash]",
    loader: { ".woff2": "file" },
    format: "esm",
    splitting: true,
    metafile: true,
  });
  const files = new Map(outputFiles.map((file) => [relative(root, file.path), file.contents]));
  const named = (start) => [...files.keys()].find((path) => path.startsWith(`assets/${start}-`));
  const page = readFileSync(join(root, "src/index.html"), "utf8");
  files.set("", Buffer.from(page.replace(/\{\{(\w+)\}\}/g, (_, start) => named(start))));
  for (const name of readdirSync(join(root, "public")))
    if (!name.startsWith(".")) files.set(name, readFileSync(join(root, "public", name)));

  const version = [...files.values()].reduce(
    (hash, file) => hash.update(file),
    createHash("sha256"),
  );
  const worker = await build({
    ...options,
    entryPoints: ["src/worker/offline.ts"],
    define: {
      APP_FILES: JSON.stringify([...files.keys()].map((path) => `./${path}`)),
      APP_VERSION: JSON.stringify(version.digest("hex")),
    },
  });
  files.set("offline.js", worker.outputFiles[0].contents);
  files.set("licences.txt", Buffer.from(licences(Object.keys(metafile.inputs))));
  return files;
}

function asC(files) {
  const escaped = (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const rows = [...files].map(([path, bytes]) => {
    const mediaType = MEDIA_TYPES[extname(path || "index.html")];
    if (!mediaType) throw new Error(`Add the media type of ${path} to build.mjs.`);
    const literal = Buffer.from(bytes)
      .toString("latin1")
      .replace(/[^ -~]|["?\\]/g, escaped);
    return `{"/${path}", "${mediaType}", "${literal}", ${bytes.length}},`;
  });
  return `#include <stddef.h>
struct KeepstoneAppFile { const char *path, *media_type, *bytes; size_t size; };
static const struct KeepstoneAppFile files[] = {
${rows.join("\n")}
};
const struct KeepstoneAppFile* keepstone_app_file(size_t number) {
  return number < ${rows.length} ? &files[number] : NULL;
}
`;
}

const output = process.argv[2];
mkdirSync(dirname(output), { recursive: true });
const files = await appFiles();
writeFileSync(output, asC(files));
writeFileSync(join(dirname(output), "licences.txt"), files.get("licences.txt"));
