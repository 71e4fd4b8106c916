#include "text/plain_text.h"

#include <algorithm>

namespace duase {

bool is_plain_text(std::string_view text) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"'; };
  return !text.empty() && text.front() != ' ' && text.back() != ' ' &&
         std::all_of(text.begin(), text.end(), is_plain);
}

}  // namespace duase
