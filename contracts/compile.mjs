// Prints src/vault/chain/contract_code.h. It needs the solc that `./dev test` installs.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const solc = createRequire(new URL("../tests/package.json", import.meta.url))("solc");
const content = readFileSync(new URL("Anchors.sol", import.meta.url), "utf8");
const settings = {
  evmVersion: "london",
  optimizer: { enabled: true, runs: 200 },
  // With a hash of the source in the code, a changed comment would make another contract.
  metadata: { appendCBOR: false },
  outputSelection: { "*": { Anchors: ["evm.bytecode.object", "evm.deployedBytecode.object"] } },
};
const output = JSON.parse(
  solc.compile(JSON.stringify({ language: "Solidity", sources: { source: { content } }, settings })),
);
const errors = (output.errors ?? []).filter((each) => each.severity === "error");
if (errors.length > 0) throw new Error(errors.map((each) => each.formattedMessage).join("\n"));

const { bytecode, deployedBytecode } = output.contracts.source.Anchors.evm;
if (!bytecode.object.endsWith(deployedBytecode.object)) throw new Error("Unexpected layout.");
const literal = (hex) => hex.replace(/.{1,92}/g, '\n    "$&"');

console.log(`#pragma once

#include <string_view>

// Written by contracts/compile.mjs. In hexadecimal.

namespace keepstone {

/// A deployment is this, then the contract's code.
inline constexpr std::string_view kAnchorsDeployer =${literal(bytecode.object.slice(0, -deployedBytecode.object.length))};

inline constexpr std::string_view kAnchorsCode =${literal(deployedBytecode.object)};

}  // namespace keepstone`);
