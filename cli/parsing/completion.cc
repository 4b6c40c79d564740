#include "cli/parsing/completion.h"

#include <CLI/CLI.hpp>

namespace sumito {
namespace {

// One `case` branch for each command, the most specific first.
std::string Branches(const CLI::App& app, const std::string& path) {
  std::string branches;
  std::vector<std::string> words;
  for (const CLI::App* child :
       app.get_subcommands([](const CLI::App* c) { return !c->get_group().empty(); })) {
    branches += Branches(*child, path + child->get_name() + " ");
    words.push_back(child->get_name());
  }
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) words.push_back("--" + name);
  }
  return branches + fmt::format("    \"{}\"*) words=\"{}\" ;;\n", path, Join(words, " "));
}

}  // namespace

std::string BashCompletion(const CLI::App& root) {
  return fmt::format(R"(_sumito() {{
  local words
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  [[ ${{COMP_WORDS[COMP_CWORD]}} != -* && $words == -* ]] && return
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "${{COMP_WORDS[COMP_CWORD]}}")
}}
complete -o default -F _sumito sumito
)",
                     Branches(root, ""));
}

}  // namespace sumito
