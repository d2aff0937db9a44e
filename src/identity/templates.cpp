#include "identity/templates.h"

#include <sodium.h>

#include <bit>

namespace keepstone {
namespace {

constexpr std::string_view kTemplatesTitle = "keepstone templates 1\n";

template <class Number>
void put_template(std::string& out, const std::vector<Number>& numbers) {
  put_number(out, numbers.size());
  for (const Number number : numbers)
    put_number(out, std::bit_cast<std::uint64_t>(static_cast<double>(number)));
}

template <class Number>
std::vector<Number> take_template(ByteReader& in) {
  std::vector<Number> numbers(in.count());
  for (Number& number : numbers) number = static_cast<Number>(std::bit_cast<double>(in.number()));
  return numbers;
}

Hash key_of_templates(const Secret& own, const std::optional<Secret>& of_the_mind) {
  return hmac(own, {"identity templates", of_the_mind ? bytes_of(*of_the_mind) : ""});
}

std::unexpected<Error> unreadable_templates() {
  return fail(Errc::corrupt,
              "The enrolled templates cannot be read: they are damaged, or their key or the "
              "personal mind is gone. Enrol again. The passphrase still works.");
}

}  // namespace

TemplateFile::TemplateFile(const Path& home, MindSecret mind_secret)
    : file_(home / "identity" / "templates"),
      key_file_(home / "keys" / "identity.secret"),
      mind_secret_(std::move(mind_secret)) {}

Result<IdentityTemplates> TemplateFile::load() const {
  if (!exists()) return IdentityTemplates{};
  const std::string content = TRY(read_file(file_));
  ByteReader outer(content);
  if (outer.take(kTemplatesTitle.size()) != kTemplatesTitle) outer.reject();
  const bool needs_mind = outer.number_up_to(1) == 1;
  const auto nonce = outer.fixed<crypto_secretbox_NONCEBYTES>();
  const std::string_view box = outer.string();
  const auto own = to_fixed<sizeof(Secret)>(read_file(key_file_).value_or(""));
  if (!outer.ok() || !outer.at_end() || !own || box.size() <= crypto_secretbox_MACBYTES)
    return unreadable_templates();
  const Hash key = key_of_templates(*own, needs_mind ? TRY(mind_secret_()) : std::nullopt);
  std::vector<std::uint8_t> plain(box.size() - crypto_secretbox_MACBYTES);
  if (crypto_secretbox_open_easy(plain.data(), octets_of(box).data(), box.size(), nonce.data(),
                                 key.data()) != 0)
    return unreadable_templates();
  ByteReader in(bytes_of(std::span<const std::uint8_t>(plain)));
  IdentityTemplates templates{take_template<float>(in), std::string(in.string()),
                              take_template<double>(in), take_template<double>(in)};
  if (!in.ok() || !in.at_end()) return unreadable_templates();
  return templates;
}

Result<void> TemplateFile::save(const IdentityTemplates& templates, const Effects& effects) const {
  const std::optional<Secret> of_the_mind = TRY(mind_secret_());
  const auto kept = to_fixed<sizeof(Secret)>(read_file(key_file_).value_or(""));
  const Secret own = kept ? *kept : effects.random<sizeof(Secret)>();
  if (!kept) {
    TRY(create_private_folder(key_file_.parent_path()));
    TRY(replace_file(key_file_, bytes_of(own)));
  }
  std::string plain;
  put_template(plain, templates.voice);
  put_string(plain, templates.voice_model);
  put_template(plain, templates.typing);
  put_template(plain, templates.navigation);
  const auto nonce = effects.random<crypto_secretbox_NONCEBYTES>();
  std::vector<std::uint8_t> box(plain.size() + crypto_secretbox_MACBYTES);
  crypto_secretbox_easy(box.data(), octets_of(plain).data(), plain.size(), nonce.data(),
                        key_of_templates(own, of_the_mind).data());
  std::string content(kTemplatesTitle);
  put_number(content, of_the_mind ? 1 : 0);
  content += bytes_of(nonce);
  put_string(content, bytes_of(std::span<const std::uint8_t>(box)));
  TRY(create_private_folder(file_.parent_path()));
  return replace_file(file_, content);
}

Result<void> TemplateFile::erase() const {
  TRY(remove_file(key_file_));
  return remove_file(file_);
}

}  // namespace keepstone
