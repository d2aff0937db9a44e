#include "models/catalog.h"

#include <array>

namespace keepstone {
namespace {

constexpr auto kE5Small = std::to_array<PinnedFile>({
    {"config.json", 615, "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f"},
    {"1_Pooling/config.json", 200,
     "987f7a67a38fa564c849bb5d277c52ab9088a84368fc0be31a354125aebb12a0"},
    {"sentence_bert_config.json", 57,
     "948201d8329907aae938fa62f9ceeed53f5694dacc2b87b9f3b78b37ee986529"},
    {"tokenizer.json", 711396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"},
    {"model.safetensors", 133466304,
     "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1"},
});

constexpr auto kMiniLm = std::to_array<PinnedFile>({
    {"config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
    {"1_Pooling/config.json", 190,
     "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
    {"sentence_bert_config.json", 53,
     "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"},
    {"tokenizer.json", 466247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
    {"model.safetensors", 90868376,
     "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
});

constexpr auto kMultilingual = std::to_array<PinnedFile>({
    {"config.json", 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
    {"1_Pooling/config.json", 190,
     "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
    {"sentence_bert_config.json", 53,
     "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"},
    {"tokenizer.json", 9081518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
    {"model.safetensors", 470641600,
     "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
});

constexpr auto kMiniLmOnnx = std::to_array<PinnedFile>({
    {"config.json", 650, "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7"},
    {"tokenizer.json", 711661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"},
    {"onnx/model_quantized.onnx", 22972370,
     "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"},
});

constexpr auto kMsMarco = std::to_array<PinnedFile>({
    {"config.json", 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"},
    {"tokenizer.json", 711396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"},
    {"model.safetensors", 90870598,
     "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"},
});

constexpr auto kNli = std::to_array<PinnedFile>({
    {"config.json", 875, "8b0e41caff7567c0f53e6983f35591c3dec59507c9173ab125c5823394fb57f3"},
    {"tokenizer.json", 1356048, "82139106e603ee4e1d5bc99d056ccbed5a92bc24848b1b5a7137c26e00d0dbf6"},
    {"model.safetensors", 328499560,
     "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35"},
});

constexpr auto kCatalog = std::to_array<CatalogModel>({
    {"intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", "English. Finds the most",
     "query: ", "passage: ", kE5Small},
    {"sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
     "English. Twice as fast", "", "", kMiniLm},
    {kMultilingualModel, "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
     "Many languages, and across them", "", "", kMultilingual},
    {"Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9",
     "English. The smallest download (ONNX)", "", "", kMiniLmOnnx},
    {"cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a",
     "English. Reranks, for --effort best", "", "", kMsMarco, Job::reranking},
    {"cross-encoder/nli-MiniLM2-L6-H768", "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
     "English. Checks claims against their sources", "", "", kNli, Job::entailment},
});

}  // namespace

std::int64_t CatalogModel::size() const {
  std::int64_t total = 0;
  for (const PinnedFile& file : files) total += file.size;
  return total;
}

std::span<const CatalogModel> catalog() { return kCatalog; }

const CatalogModel* find_in_catalog(std::string_view name) {
  for (const CatalogModel& model : kCatalog) {
    if (model.name == name || model.name.substr(model.name.find('/') + 1) == name) return &model;
  }
  return nullptr;
}

}  // namespace keepstone
