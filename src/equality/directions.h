#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/buffer.h"
#include "embedding/positions.h"

namespace duase {

// A vector of length d for some of the partners in each stratum, gathered by partner.
class Directions {
 public:
  explicit Directions(const Positions& positions);

  std::size_t d() const { return d_; }

  // Null if there is none.
  const double* find(std::size_t partner, int stratum) const {
    const auto [word, bit] = locate(partner, stratum);
    return (words_[word].held & bit) != 0 ? &rows_[d_ * place(word, bit)] : nullptr;
  }

 private:
  // 64 of the pairs of a partner and a stratum, in that order.
  struct Word {
    std::uint64_t held = 0;  // a bit for each that has a direction
    std::size_t before = 0;  // how many directions the earlier words have
  };
  static constexpr std::size_t kWordBits = 64;

  std::pair<std::size_t, std::uint64_t> locate(std::size_t partner, std::size_t stratum) const {
    const std::size_t pair = partner * strata_ + stratum;
    return {pair / kWordBits, std::uint64_t{1} << (pair % kWordBits)};
  }
  std::size_t place(std::size_t word, std::uint64_t bit) const {
    return words_[word].before + __builtin_popcountll(words_[word].held & (bit - 1));
  }

  std::size_t d_;
  std::size_t strata_;
  std::vector<Word> words_;
  Buffer<double> rows_;
};

}  // namespace duase
