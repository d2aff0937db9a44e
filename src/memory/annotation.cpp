#include "memory/annotation.h"

#include <algorithm>
#include <ranges>

#include "base/result.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::string_view kTopic = "topic";
constexpr std::string_view kSalience = "salience";
constexpr std::string_view kMentions = "mentions";
constexpr std::string_view kEdges = "edges";
constexpr std::string_view kConcepts = "concepts";

std::vector<std::string> parts_of(std::string_view text, char separator) {
  return std::views::split(text, separator) | std::ranges::to<std::vector<std::string>>();
}

/// A name that a later release added reads as the first.
template <class Enumeration>
Enumeration named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return static_cast<Enumeration>(found == names.end() ? 0 : found - names.begin());
}

}  // namespace

ByteRange cited_in(const Item& source, const Item& fact) {
  const std::string_view cited = fact.body.field(field::kCited);
  const std::size_t dash = cited.find('-');
  const std::int64_t begin = parse_integer(cited.substr(0, dash)).value_or(-1);
  const std::int64_t end = parse_integer(cited.substr(dash + 1)).value_or(-1);
  if (begin < 0 || end <= begin || end > std::ssize(source.text()))
    return {0, source.text().size()};
  return {static_cast<std::size_t>(begin), static_cast<std::size_t>(end)};
}

void set_annotation(Body& fact, const Annotation& annotation) {
  std::vector<std::string> mentions;
  mentions.reserve(annotation.mentions.size());
  for (const auto& [name, sort] : annotation.mentions)
    mentions.push_back(
        fmt("{}\t{}", collapse_space(name), kEntitySortNames[std::to_underlying(sort)]));
  std::vector<std::string> edges;
  edges.reserve(annotation.edges.size());
  for (const auto& [from, relation, to] : annotation.edges)
    edges.push_back(
        fmt("{}\t{}\t{}", collapse_space(from), collapse_space(relation), collapse_space(to)));
  fact.set(kTopic, std::string(kTopicNames[std::to_underlying(annotation.topic)]));
  fact.set(kSalience, std::to_string(annotation.salience));
  fact.set(kMentions, join(mentions, "\n"));
  fact.set(kEdges, join(edges, "\n"));
  fact.set(kConcepts, join(annotation.concepts | std::views::transform(collapse_space), "\n"));
}

Annotation annotation_of(const Body& fact) {
  Annotation annotation{.topic = named<Topic>(kTopicNames, fact.field(kTopic)),
                        .concepts = parts_of(fact.field(kConcepts), '\n')};
  if (const auto salience = parse_integer(fact.field(kSalience)))
    annotation.salience = static_cast<int>(std::clamp<std::int64_t>(*salience, 0, 100));
  for (const std::string& line : parts_of(fact.field(kMentions), '\n')) {
    if (const auto parts = parts_of(line, '\t'); parts.size() >= 2)
      annotation.mentions.push_back({parts[0], named<EntitySort>(kEntitySortNames, parts[1])});
  }
  for (const std::string& line : parts_of(fact.field(kEdges), '\n')) {
    if (const auto parts = parts_of(line, '\t'); parts.size() >= 3)
      annotation.edges.push_back({parts[0], parts[1], parts[2]});
  }
  return annotation;
}

}  // namespace keepstone
