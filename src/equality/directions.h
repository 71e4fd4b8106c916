#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "embedding/positions.h"

namespace duase {

// A vector of length d for some of the partners in each stratum, gathered by partner.
class Directions {
 public:
  explicit Directions(const Positions& positions);

  std::size_t d() const { return d_; }

  // Null if there is none.
  const double* find(std::size_t partner, int stratum) const {
    const std::size_t first = starts_[partner];
    const std::size_t count = starts_[partner + 1] - first;
    if (count == all_strata_) return &rows_[d_ * (first + stratum)];
    const int* const end = strata_.data() + first + count;
    const int* const found = std::lower_bound(end - count, end, stratum);
    return found != end && *found == stratum ? &rows_[d_ * (found - strata_.data())] : nullptr;
  }

 private:
  std::size_t d_;
  std::size_t all_strata_;
  std::vector<std::size_t> starts_;  // of each partner's rows
  std::vector<int> strata_;
  std::vector<double> rows_;
};

}  // namespace duase
