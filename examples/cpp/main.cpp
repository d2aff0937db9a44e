// Stores a fact, corrects it, finds it, and forgets it. Any further arguments are imported first.

#include <keepstone/memory.h>

#include <cstdlib>
#include <iostream>
#include <utility>

namespace {

using keepstone::Memory;

/// Prints the notices, and ends the program on a failure.
template <class T>
T must(Memory::Reply<T> reply) {
  for (const std::string& notice : reply.notices) std::cerr << "Note: " << notice << '\n';
  if (!reply) {
    std::cerr << reply.failure.code << ": " << reply.failure.message << '\n';
    std::exit(1);
  }
  return std::move(*reply.value);
}

}  // namespace

int main(int count, char** words) {
  if (count < 2) {
    std::cerr << "Usage: example SCRATCH_HOME [FILE]...\n";
    return 2;
  }
  Memory::OpenOptions where;
  where.home = words[1];
  Memory memory = must(Memory::open(where));

  if (count > 2) {
    const std::vector<std::string> paths(words + 2, words + count);
    std::cout << "imported: " << must(memory.import(paths)).added << '\n';
  }

  const Memory::Stored old = must(memory.remember("The kiln fires on Mondays."));
  Memory::RememberOptions correction;
  correction.supersedes = {old.id};
  const Memory::Stored fact = must(memory.remember("The kiln fires on Fridays.", correction));

  for (const Memory::Match& match : must(memory.recall("kiln")).matches) {
    std::cout << "recalled from " << match.mind << ": " << match.passage << '\n';
  }
  std::cout << must(memory.context("When does the kiln fire?")).text;

  std::cout << "forgot: " << must(memory.forget({old.id, fact.id})).ids.size() << '\n';
  std::cout << "show: " << memory.show(fact.id).failure.code << '\n';
}
