#include "http/certificate.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <set>

#include "base/network.h"
#include "base/text.h"

namespace keepstone {
namespace {

/// Apple's systems refuse a longer life in some certificates.
constexpr Time kCertificateLife = 397 * kDay;
constexpr Time kRenewedBefore = 30 * kDay;

template <class T>
using OpenSslOwned = std::unique_ptr<T, void (*)(T*)>;

std::string without_brackets(const std::string& host) {
  return host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
}

bool certifies(X509* certificate, const std::string& host) {
  if (is_ip_address(host))
    return X509_check_ip_asc(certificate, without_brackets(host).c_str(), 0) == 1;
  return X509_check_host(certificate, host.data(), host.size(), 0, nullptr) == 1;
}

Time time_of_asn1(const ASN1_TIME* time) {
  std::tm parts{};
  return ASN1_TIME_to_tm(time, &parts) == 1 ? timegm(&parts) * kSecond : 0;
}

std::optional<KeptCertificate> usable_certificate(const Path& file,
                                                  std::span<const std::string> needed, Time now) {
  const std::string pem = read_file(file).value_or("");
  const auto reader = [&] {
    return OpenSslOwned<BIO>(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                             BIO_free_all);
  };
  // With a passphrase, even a wrong one, OpenSSL does not stop to ask for it.
  std::string passphrase = "-";
  const OpenSslOwned<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(reader().get(), nullptr, nullptr, passphrase.data()), EVP_PKEY_free);
  const OpenSslOwned<X509> certificate(
      PEM_read_bio_X509(reader().get(), nullptr, nullptr, passphrase.data()), X509_free);
  std::array<unsigned char, 32> digest{};
  const bool is_sound = key && certificate &&
                        X509_check_private_key(certificate.get(), key.get()) == 1 &&
                        X509_digest(certificate.get(), EVP_sha256(), digest.data(), nullptr) == 1;
  ERR_clear_error();
  if (!is_sound) return std::nullopt;
  const Time renew_at = time_of_asn1(X509_get0_notAfter(certificate.get())) - kRenewedBefore;
  if (now >= renew_at || now < time_of_asn1(X509_get0_notBefore(certificate.get())) ||
      !std::ranges::all_of(
          needed, [&](const std::string& host) { return certifies(certificate.get(), host); }))
    return std::nullopt;
  std::vector<std::string> pairs;
  pairs.reserve(digest.size());
  for (const unsigned byte : digest) pairs.push_back(fmt("{:02X}", byte));
  return KeptCertificate{file, join(pairs, ":"), renew_at};
}

/// It is no authority, so trusting it on a phone lets this key vouch for no other site.
bool add_extensions(X509* certificate, const std::set<std::string>& hosts) {
  std::vector<std::string> names;
  names.reserve(hosts.size());
  for (const std::string& host : hosts)
    names.push_back((is_ip_address(host) ? "IP:" : "DNS:") + without_brackets(host));
  const std::map<int, std::string> extensions = {{NID_basic_constraints, "critical,CA:FALSE"},
                                                 {NID_key_usage, "critical,digitalSignature"},
                                                 {NID_ext_key_usage, "serverAuth"},
                                                 {NID_subject_key_identifier, "hash"},
                                                 {NID_subject_alt_name, join(names, ",")}};
  X509V3_CTX context{};
  X509V3_set_ctx(&context, certificate, certificate, nullptr, nullptr, 0);
  return std::ranges::all_of(extensions, [&](const auto& wanted) {
    const OpenSslOwned<X509_EXTENSION> extension(
        X509V3_EXT_conf_nid(nullptr, &context, wanted.first, wanted.second.c_str()),
        X509_EXTENSION_free);
    return extension && X509_add_ext(certificate, extension.get(), -1) == 1;
  });
}

/// Empty if OpenSSL fails.
std::string new_certificate(const std::set<std::string>& hosts, Time now) {
  const OpenSslOwned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"),
                                   EVP_PKEY_free);
  const OpenSslOwned<X509> owned(X509_new(), X509_free);
  const OpenSslOwned<BIGNUM> serial(BN_new(), BN_free);
  const OpenSslOwned<BIO> out(BIO_new(BIO_s_mem()), BIO_free_all);
  if (!key || !owned || !serial || !out) return "";
  X509* certificate = owned.get();
  X509_NAME* name = X509_get_subject_name(certificate);
  // From yesterday, for a phone whose clock is behind.
  const Time start = now - kDay;
  const bool is_made =
      X509_set_version(certificate, X509_VERSION_3) == 1 &&
      BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
      BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) != nullptr &&
      X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                                 reinterpret_cast<const unsigned char*>("Keepstone"), -1, -1,
                                 0) == 1 &&
      X509_set_issuer_name(certificate, name) == 1 &&
      ASN1_TIME_set(X509_getm_notBefore(certificate), start / kSecond) != nullptr &&
      ASN1_TIME_set(X509_getm_notAfter(certificate), (start + kCertificateLife) / kSecond) !=
          nullptr &&
      X509_set_pubkey(certificate, key.get()) == 1 && add_extensions(certificate, hosts) &&
      X509_sign(certificate, key.get(), EVP_sha256()) > 0 &&
      PEM_write_bio_X509(out.get(), certificate) == 1 &&
      PEM_write_bio_PrivateKey(out.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) == 1;
  if (!is_made) return "";
  char* pem = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(out.get(), &pem));
  return {pem, size};
}

}  // namespace

Result<KeptCertificate> keep_certificate(const Path& home, std::span<const std::string> needed,
                                         std::span<const std::string> others, Time now) {
  const Path file = home / "keys" / "tls.pem";
  if (auto kept = usable_certificate(file, needed, now)) return *kept;
  std::set<std::string> hosts(needed.begin(), needed.end());
  hosts.insert_range(others);
  TRY(create_private_folder(file.parent_path()));
  TRY(replace_file(file, new_certificate(hosts, now)));
  std::optional<KeptCertificate> made = usable_certificate(file, needed, now);
  if (!made) {
    return fail(
        Errc::invalid_input,
        "No certificate could be made for {}. Check those names, or give --tls-cert and --tls-key.",
        join(hosts, ", "));
  }
  made->is_new = true;
  return *made;
}

}  // namespace keepstone
