#pragma once

#include <functional>
#include <vector>

#include "embedding/active.h"
#include "network/presence.h"

namespace duase {

// The cells of a double unfolding that are unobserved: those in a row whose sender is absent at the
// column's time. A receiver that is absent has no column. There may be far more such cells than
// edges, so they are only ever summed over, by running totals along the times.
class Absences {
 public:
  Absences(const Presence& senders, const ActiveSides& active);

  // Whether every cell of an active row and column is observed.
  bool empty() const { return away_.stays.empty(); }

  using Rows = std::vector<std::size_t>;
  // Adds to `sum` what some rows of one side contribute.
  using Add = std::function<void(const Rows& rows, double* sum)>;
  // Receives the total of the rows that some rows of the other side do not meet.
  using Use = std::function<void(const Rows& rows, const double* total)>;

  // Calls use() on the rows of each sender, or on the columns of each time, with the `size` numbers
  // that add() gives for the other side. Both are called from many threads.
  void sum_onto(Side side, std::size_t size, const Add& add, const Use& use,
                Executor& executor) const;

 private:
  void sum_onto_senders(std::size_t size, const Add& add, const Use& use, Executor& executor) const;
  void sum_onto_times(std::size_t size, const Add& add, const Use& use, Executor& executor) const;

  Presence away_;
  std::vector<Rows> rows_of_sender_;
  std::vector<Rows> columns_of_time_;
};

}  // namespace duase
