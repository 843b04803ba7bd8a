// One protocol in two texts: spread over modules, and written out in one file.
//
// The engine gets the first and the reference checker the second, so a comparison also covers
// imports, overrides, private names and compositions. Both take declarations that are one to a
// line. The program actions with an even number at the end of their name are the first layer, and
// one whose name starts with "Out" is in neither.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace settle::reference {

enum class Layout { one_file, merged, fair, hierarchical, crossover };

// The texts by module name. The protocol is "main". The seed decides which declarations are
// overridden, private or left to the importer, and whether the papers' signs stand for words.
std::map<std::string, std::string> in_modules(const std::string& text, Layout layout,
                                              std::uint64_t seed);

// With a composition spelt out as the manual defines it, in actions without priorities.
std::string written_out(const std::string& text, Layout layout);

}  // namespace settle::reference
