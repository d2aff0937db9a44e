// Usage: licences.mjs PREFIX. Prints the licence of everything that an installed Keepstone holds
// and that others wrote. It fails rather than leave one out.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const root = join(import.meta.dirname, "..");
const COMPILED_IN = ["cpp-httplib", "nlohmann_json", "tomlplusplus", "rust"];
const IS_LICENCE = /^(licen[sc]e|copying|notice|unlicense)/i;

const read = (path) => readFileSync(path, "utf8").trim();
const filesUnder = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .sort();

function condaPackages(prefix) {
  const records = join(root, ".toolchain/build/conda-meta");
  const installed = filesUnder(records)
    .filter((path) => path.endsWith(".json"))
    .map((path) => JSON.parse(read(path)));
  const owners = new Set(installed.filter(({ name }) => COMPILED_IN.includes(name)));
  for (const folder of ["lib", "bin"]) {
    for (const name of readdirSync(join(prefix, "lib/keepstone", folder))) {
      const owner = installed.find(({ files }) => files.includes(`${folder}/${name}`));
      if (!owner) throw new Error(`${name} is from no package of the toolchain.`);
      owners.add(owner);
    }
  }
  return [...owners].map(({ name, version, license, extracted_package_dir: unpacked }) => {
    const about = join(unpacked, "info/about.json");
    if (!existsSync(about))
      throw new Error(`The package cache has lost ${name}. Delete .toolchain/build, and retry.`);
    const { dev_url, home } = JSON.parse(read(about));
    const source = [dev_url ?? home, `conda-forge's recipe for ${name}`]
      .filter(Boolean)
      .join(", and ");
    return { name, version, license, source, files: filesUnder(join(unpacked, "info/licenses")) };
  });
}

function crates() {
  const cargo = (...words) =>
    execFileSync(
      "cargo",
      [...words, "--quiet", "--manifest-path", join(root, "bridge/Cargo.toml")],
      {
        encoding: "utf8",
        maxBuffer: 1 << 28,
      },
    );
  const linked = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p} ");
  return JSON.parse(cargo("metadata", "--format-version=1", "--filter-platform=host-tuple"))
    .packages.filter(
      ({ name, version, source }) => source && linked.includes(`\n${name} v${version} `),
    )
    .map(({ name, version, license, repository, manifest_path }) => {
      const folder = dirname(manifest_path);
      const files = filesUnder(folder).filter((path) =>
        IS_LICENCE.test(path.slice(folder.length + 1)),
      );
      return { name, version, license, source: repository ?? `the crate ${name}`, files };
    });
}

function builtFromSource() {
  const part = (name, license, source, ...files) => ({
    name,
    version: "",
    license,
    source,
    files: files.map((file) => join(root, "build", file)),
  });
  return [
    part(
      "llama.cpp",
      "MIT",
      "https://github.com/ggml-org/llama.cpp",
      "llama-source/llama.cpp/LICENSE",
    ),
    part(
      "SQLite3 Multiple Ciphers",
      "MIT; SQLite itself is in the public domain",
      "https://github.com/utelle/SQLite3MultipleCiphers",
      "sqlite-source/sqlite3mc/LICENSE",
    ),
    part("The web app's libraries and fonts", "each as below", "npm", "web/licences.txt"),
  ];
}

const parts = [...builtFromSource(), ...condaPackages(process.argv[2]), ...crates()];
/** Most crates carry the same Apache text, which is printed once. */
const firstWith = new Map();
const sections = parts.map(({ name, version, license, source, files }) => {
  if (!license) throw new Error(`${name} names no licence, so it cannot be shipped.`);
  const title = `${name} ${version}`.trim();
  const texts = files.map((file) => {
    const text = read(file);
    if (firstWith.has(text)) return `${basename(file)}: the same as for ${firstWith.get(text)}.`;
    firstWith.set(text, title);
    return text;
  });
  return [`${title}\nLicence: ${license}\nSource: ${source}`, ...texts].join("\n\n");
});
const opening = "Keepstone holds this work of others. Each entry says where its source is.";
console.log([opening, ...sections].join(`\n\n${"=".repeat(80)}\n`));
