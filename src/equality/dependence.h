#pragma once

#include <functional>
#include <vector>

#include "core/executor.h"
#include "equality/comparison.h"
#include "equality/deviations.h"

namespace duase {

struct RowCell {
  CellIndex::Cell cell;
  double level;
  double squares;  // of its deviations
  double weight;
};

// Hands over a row's cells, some at a time.
using CellBatches = std::function<void(const std::function<void(const std::vector<RowCell>&)>&)>;

// For cells with deviations z and weights w, the sum over pairs of w w' (z . z')^2, against its
// mean under shuffling. The variance of a row's Q is such a sum whatever the law of each cell, so
// this is how far the variance grows where edges persist. It is at most one less than the groups.
double variance_ratio(const CellIndex& index, const CellBatches& cells, const UsedGroups& used,
                      const Exposure& exposure, Executor& executor);

}  // namespace duase
