#pragma once

#include <vector>

#include "core/executor.h"
#include "groups/cloud.h"

namespace duase {

struct Partition {
  std::vector<int> labels;  // from 0
  Centres centres;
  double scatter = 0;
};

// Partitions into 1, ..., `most` groups, by Lloyd's algorithm from Ward's clusters. Groups are
// numbered in the order of those clusters' first points.
std::vector<Partition> nested_partitions(const Cloud& cloud, int most, Executor& executor);

}  // namespace duase
