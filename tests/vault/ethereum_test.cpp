#include "vault/chain/ethereum.h"

#include "support/support.h"

namespace keepstone {
namespace {

TEST(Ethereum, TheHashIsKeccakAndNotSha3) {
  EXPECT_EQ(to_hex(bytes_of(keccak(""))),
            "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470");
}

TEST(Ethereum, TheExampleOfEip155IsSignedByteForByte) {
  Secret key;
  key.fill(0x46);
  ChainAddress to;
  to.fill(0x35);
  const ChainAccount account(key);

  EXPECT_EQ(account.name(), "0x9d8a62f656a8d1615c1294fd71e9cfb3e4855a4f");
  EXPECT_EQ(to_hex(account.sign({.chain_id = 1,
                                 .nonce = 9,
                                 .gas_price = 20'000'000'000,
                                 .gas = 21'000,
                                 .to = to,
                                 .value = 1'000'000'000'000'000'000})),
            "f86c098504a817c800825208943535353535353535353535353535353535353535880de0b6b3a764000080"
            "25a028ef61340bd939bc2195fe537567866003e1a15d3c71ff63e1590620aa636276a067cbe9d8997f761a"
            "ecb703304b3800ccf555c9f3dc64214b297fb1966a3b6d83");
}

}  // namespace
}  // namespace keepstone
