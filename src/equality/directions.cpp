#include "equality/directions.h"

namespace duase {

Directions::Directions(const Positions& positions)
    : d_(positions.d),
      strata_(positions.slices),
      words_(divide_up(positions.nodes * strata_, kWordBits)),
      rows_(d_ * positions.rows()) {
  const auto for_each_row = [&](const auto& visit) {
    for (std::size_t stratum = 0; stratum < strata_; ++stratum) {
      for (std::size_t row = positions.begin(stratum); row < positions.end(stratum); ++row) {
        const auto [word, bit] = locate(positions.node(row), stratum);
        visit(row, word, bit);
      }
    }
  };
  for_each_row([&](std::size_t, std::size_t word, std::uint64_t bit) { words_[word].held |= bit; });
  for (std::size_t word = 1; word < words_.size(); ++word) {
    words_[word].before = words_[word - 1].before + __builtin_popcountll(words_[word - 1].held);
  }
  for_each_row([&](std::size_t row, std::size_t word, std::uint64_t bit) {
    double* const direction = &rows_[d_ * place(word, bit)];
    for (std::size_t axis = 0; axis < d_; ++axis) direction[axis] = positions.column(axis)[row];
  });
}

}  // namespace duase
