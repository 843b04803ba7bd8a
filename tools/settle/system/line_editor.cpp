#include "tools/settle/system/line_editor.h"

#include <histedit.h>
#include <langinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "core/base/wording.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

constexpr int lines_of_history = 1000;
constexpr std::size_t most_completions_listed = 200;

// The editor's own handlers would send each signal on to the whole process group. Ours only end the
// wait for a key, so that the terminal has its usual settings again before the signal takes effect.
constexpr std::array signals_that_end_the_wait{SIGINT, SIGQUIT, SIGHUP, SIGTSTP, SIGCONT};
volatile std::sig_atomic_t signal_in_the_wait = 0;

// The editor reads characters by the locale, and the language is in UTF-8 whatever that says.
EditLine* start_editor() {
  std::setlocale(LC_CTYPE, "");
  if (std::string_view(nl_langinfo(CODESET)) != "UTF-8") std::setlocale(LC_CTYPE, "C.UTF-8");
  return el_init("settle", stdin, stdout, stderr);
}

// What the editor's callbacks need.
struct Client {
  std::string prompt;
  Complete complete;
};

Client& client_of(EditLine* editor) {
  void* client = nullptr;
  el_get(editor, EL_CLIENTDATA, &client);
  return *static_cast<Client*>(client);
}

char* prompt_of(EditLine* editor) { return client_of(editor).prompt.data(); }

// Types what all the words have in common, or lists them if that is nothing.
unsigned char on_tab(EditLine* editor, int /*key*/) {
  const LineInfo* line = el_line(editor);
  auto [typed, words] = client_of(editor).complete({line->buffer, line->cursor});
  if (words.empty()) return CC_ERROR;
  const std::string& first = words.front();
  std::size_t common = std::ranges::mismatch(first, words.back()).in1 - first.begin();
  while ((first[common] & 0xC0) == 0x80 && common > 0) --common;
  if (common > typed) el_insertstr(editor, first.substr(typed, common - typed).c_str());
  if (common > typed || words.size() == 1) return CC_REFRESH;
  if (words.size() > most_completions_listed) {
    words.resize(most_completions_listed);
    words.emplace_back("...");
  }
  print_note('\n' + joined(words, "  ") + '\n');
  return CC_REDISPLAY;
}

// Gives nullopt at the end of the input.
std::optional<std::string> read_line(EditLine* editor) {
  struct sigaction wake{};  // without SA_RESTART
  wake.sa_handler = [](int signal) { signal_in_the_wait = signal; };
  signal_in_the_wait = 0;
  std::map<int, struct sigaction> before;
  for (const int signal : signals_that_end_the_wait) sigaction(signal, &wake, &before[signal]);
  int count = 0;
  const char* typed = el_gets(editor, &count);
  // The editor gives a signal in a search of the history as the end of the input.
  const bool interrupted = signal_in_the_wait != 0 || (count < 0 && errno == EINTR);
  for (const auto& [signal, action] : before) sigaction(signal, &action, nullptr);
  if (const int signal = signal_in_the_wait; signal != 0 && signal != SIGINT) {
    raise(signal);
    const LineInfo* so_far = el_line(editor);
    if (typed == nullptr && so_far->lastchar != so_far->buffer)
      el_push(editor, std::string(so_far->buffer, so_far->lastchar).c_str());
  }
  if (typed == nullptr) {
    print("\n");
    return interrupted ? std::optional<std::string>("") : std::nullopt;
  }
  std::string line(typed);
  if (line.ends_with('\n')) line.pop_back();
  return line;
}

}  // namespace

bool can_edit_lines() { return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0; }

void edit_lines(std::string prompt, const std::string& history_file, Complete complete,
                const std::function<bool(const std::string&)>& take) {
  Client client{std::move(prompt), std::move(complete)};
  const std::unique_ptr<::History, void (*)(::History*)> past(history_init(), history_end);
  const std::unique_ptr<EditLine, void (*)(EditLine*)> owner(start_editor(), el_end);
  if (!past || !owner) throw std::bad_alloc();
  HistEvent event{};
  history(past.get(), &event, H_SETSIZE, lines_of_history);
  history(past.get(), &event, H_SETUNIQUE, 1);
  history(past.get(), &event, H_LOAD, history_file.c_str());

  EditLine* editor = owner.get();
  el_set(editor, EL_CLIENTDATA, &client);
  el_set(editor, EL_PROMPT, prompt_of);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_HIST, history, past.get());
  el_set(editor, EL_ADDFN, "settle-complete", "Complete the word", on_tab);
  for (const auto& [key, function] : {std::pair{"^I", "settle-complete"},
                                      {"^R", "em-inc-search-prev"},
                                      {"^W", "ed-delete-prev-word"},
                                      {"\\e[3~", "ed-delete-next-char"},
                                      {"\\e[1~", "ed-move-to-beg"},
                                      {"\\e[4~", "ed-move-to-end"}}) {
    el_set(editor, EL_BIND, key, function, nullptr);
  }
  while (const std::optional<std::string> line = read_line(editor)) {
    if (!line->empty()) {
      history(past.get(), &event, H_ENTER, line->c_str());
      history(past.get(), &event, H_SAVE, history_file.c_str());
    }
    if (!take(*line)) return;
  }
}

}  // namespace settle
