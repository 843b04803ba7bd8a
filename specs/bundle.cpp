#include "specs/bundle.h"

#include <algorithm>
#include <sstream>

namespace settle {

Source BundledFile::source() const {
  return {std::string(bundle_prefix).append(name), std::string(text)};
}

bool BundledFile::is_module() const {
  std::istringstream words{std::string(text)};
  std::string word;
  while (words >> word && word.starts_with('#')) std::getline(words, word);
  return word == "module";
}

std::string BundledFile::summary() const {
  std::istringstream lines{std::string(text)};
  std::string sentence;
  for (std::string line; std::getline(lines, line) && line.starts_with("# ");) {
    sentence += line.substr(sentence.empty() ? 2 : 1);
    if (sentence.ends_with('.')) break;
  }
  // A full stop ends the sentence if a capital follows it, unless it marks an initial.
  for (std::size_t stop = 2; stop + 2 < sentence.size(); ++stop) {
    const bool capital = sentence[stop + 2] >= 'A' && sentence[stop + 2] <= 'Z';
    if (sentence.compare(stop, 2, ". ") == 0 && capital && sentence[stop - 2] != ' ') {
      sentence.resize(stop + 1);
    }
  }
  return sentence;
}

const BundledFile* find_bundled(std::string_view name) {
  const auto files = bundled_files();
  const auto found = std::ranges::find(files, name, &BundledFile::name);
  return found == files.end() ? nullptr : &*found;
}

std::optional<Source> import_bundled(const Source& importer, const std::string& request) {
  std::string_view name = request;
  if (is_bundled(importer)) name.remove_prefix(name.rfind('/') + 1);
  if (name.ends_with(".stab")) name = name.substr(0, name.rfind('.'));
  const BundledFile* file = find_bundled(name);
  return file != nullptr ? std::optional(file->source()) : std::nullopt;
}

}  // namespace settle
