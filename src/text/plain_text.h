#pragma once

#include <string_view>

namespace duase {

// Whether text is printable ASCII, not empty, with no quotation mark and no space at either end.
// Such text needs no cleaning, and is the same in every encoding.
bool is_plain_text(std::string_view text);

// The same for texts that differ only in the case of ASCII letters, or in a final full stop.
std::size_t caseless_hash(std::string_view text);

}  // namespace duase
