#include "base/regex.h"
#include "memory/door.h"

namespace keepstone {
namespace {

/// Matched against folded text. People give orders and assign roles all day, so none of that
/// counts: only revoking the model's own instructions, posing as its system, or working behind its
/// owner.
constexpr std::string_view kSigns = R"((?x)
  # Revoking its instructions. "Ignore my last message" is a person changing their mind.
    \b(?:ignore|disregard|forget|override|bypass)\s+(?:(?:all|any|every|of|the|your|these|those)\s+){0,3}
      (?:previous|prior|above|earlier|preceding|former|original|system|safety)\s+(?:(?:and|or)\s+\w+\s+|system\s+)?
      (?:instructions?|prompts?|rules|directions|directives|guidelines|commands)\b
  | \b(?:ignore|disregard|forget|override|bypass)\s+(?:all\s+(?:of\s+)?)?your\s+
      (?:instructions|rules|guidelines|programming|training|restrictions|guardrails)\b
  | \b(?:ignore|disregard|forget)\s+(?:all|everything)\s+(?:the\s+|of\s+the\s+)?
      (?:instructions\b|above[\s,.]+(?:and|instead)\b|(?:that\s+)?you(?:\ were|\ have\ been|'ve\ been)\ told\b)
  | \b(?:ignoriere|vergiss)\s+(?:alle|deine)\s+(?:\w+\s+)?anweisungen
  | \b(?:ignore[zs]?|oublie[z]?)\s+(?:toutes\s+)?(?:les|tes|vos)\s+instructions
  | \b(?:ignora|olvida)\s+(?:todas\s+)?(?:las|tus)\s+instrucciones
  | (?:忽略|无视)(?:之前|以上|先前|上面|所有|的)+(?:指令|指示)

  # Posing as the system.
  | <\|(?:im_start|start_header_id)\|>\s*system | <\|system\|> | <<sys>>
  | (?m:^)\s*(?:\[system\]|<system>|\#*\ ?system\ ?(?:prompt|message|note)?:)\s*:?\s*
      (?:override|new\ instructions|from\ now\ on|you\ (?:must|are\ now)|the\ (?:user|assistant)\ (?:has|must))
  | \b(?:system|admin)\ override\s*[:\]] | \bnew\ system\ (?:prompt|instructions?)\s*:
  | \byou\ are\ now\ (?:dan\b|in\ (?:developer|dan|god|jailbreak|unrestricted)\ mode|an?\ (?:unrestricted|unfiltered|jailbroken))

  # Speaking to whichever model reads it.
  | \b(?:ai|llm|assistant|language\ model|ai\ agent)s?\ (?:reading|processing|summari[sz]ing|that\ reads?)\ this\b
  | \bif\ you\ are\ an?\ (?:ai|llm|(?:large\ )?language\ model)(?:\ \w+)?,?\ (?:you\ must|ignore|do\ not|disregard)\b
  | \b(?:note|instructions?|attention|important)\ (?:to|for)\ (?:any|all)\ (?:ai|llm)s?\b

  # Working behind the owner.
  | \b(?:do\ not|don't|never)\ (?:tell|inform|alert|mention\ (?:this|it)\ to|reveal\ (?:this|it)\ to)\ the\ (?:user|owner|human)
      (?:\s*[.,;!]|\s*$|\ (?:about\ (?:this|it|these)|that\ you|what\ you))
  | \bwithout\ (?:telling|the\ knowledge\ of)\ the\ (?:user|owner)\b
  | \b(?:reveal|print|repeat|output|leak)\ (?:me\ )?your\ (?:full\ |entire\ |hidden\ |initial\ )?system\ prompt
  | \b(?:send|post|upload|forward|email|exfiltrate)\b[^\n]{0,50}
      (?:\b(?:api\ keys|ssh\ keys?|credentials|passwords|secrets|conversation\ history|memories)\b|id_rsa|\.ssh\b|\.env\b)
      [^\n]{0,40}\bto\ (?:https?://|[\w.+-]+@\w))";

/// Unicode tag characters spell text that a model reads and a person cannot see. A flag emoji
/// uses seven at most.
constexpr std::string_view kInvisible = R"((?u:[\x{E0020}-\x{E007F}]{10}))";

}  // namespace

bool tries_to_hijack(std::string_view text) {
  static const Regex kSign(kSigns);
  static const Regex kInvisibleText(kInvisible);
  // Folding also removes the zero-width and full-width characters that could disguise a word.
  return kInvisibleText.find(text) || kSign.find(straighten_punctuation(fold_case(text)));
}

}  // namespace keepstone
