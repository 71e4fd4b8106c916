#include "equality/directions.h"

#include <numeric>

namespace duase {

Directions::Directions(const Positions& positions)
    : d_(positions.d),
      all_strata_(positions.slices),
      starts_(positions.nodes + 1),
      strata_(positions.rows()),
      rows_(d_ * positions.rows()) {
  for (std::size_t row = 0; row < positions.rows(); ++row) ++starts_[positions.node(row) + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<std::size_t> next = starts_;
  for (std::size_t stratum = 0; stratum < positions.slices; ++stratum) {
    for (std::size_t row = positions.begin(stratum); row < positions.end(stratum); ++row) {
      const std::size_t place = next[positions.node(row)]++;
      strata_[place] = static_cast<int>(stratum);
      for (std::size_t axis = 0; axis < d_; ++axis) {
        rows_[d_ * place + axis] = positions.column(axis)[row];
      }
    }
  }
}

}  // namespace duase
