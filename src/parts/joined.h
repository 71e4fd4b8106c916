#pragma once

#include <memory>
#include <vector>

#include "embedding/problem.h"
#include "parts/split.h"

// An unfolding that is the sum of parts which are held elsewhere.
namespace duase {

// What a part is asked. Questions and answers cover its own active rows and columns only.
enum class Request {
  kOntoLeft,   // Operator::multiply()
  kOntoRight,  // likewise
  kTwice,      // Operator::multiply_twice()
  kSquares,    // sums_of_squares() of both sides, given their scales, if any, and then the unit
};

// What every part must agree on.
struct Terms {
  int lanes = kFewestLanes;
  Side short_side = kLeft;
  double magnitude = 1;
};

// The way to the parts. Its functions are called on the thread that made the executor.
class Courier {
 public:
  Courier() = default;
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;
  virtual ~Courier() = default;

  virtual std::vector<Outline> outlines() = 0;
  // Has a Part made of each.
  virtual void open(const Terms& terms) = 0;
  // Room for the next question to one part.
  virtual double* question(std::size_t part, std::size_t length) = 0;
  // Puts the questions to all parts at once.
  virtual void ask(Request request) = 0;
  // One part's answer, which lasts until the next is asked for.
  virtual const double* answer(std::size_t part, std::size_t length) = 0;
};

// The end that holds the edges, which must outlive it.
class Part {
 public:
  Part(const NetworkView& network, const Terms& terms, Executor& executor);

  // Zero if no such question can be answered, or if there is nothing to say.
  std::size_t answer_length(Request request, std::size_t question_length) const;
  void answer(Request request, const double* question, std::size_t question_length, double* answer,
              Executor& executor);

 private:
  NetworkView network_;
  Problem problem_;
  Panel between_;
};

// The end that solves. The courier must outlive it, and it the problem.
class JoinedParts {
 public:
  JoinedParts(const Shape& shape, Courier& courier, Executor& executor);

  // As adjacency_problem() of the whole. It can be taken once.
  Problem take_problem();
  // As sums_of_squares() of the whole, if no two parts share a cell.
  SideValues sums_of_squares(const Problem& problem, double unit, Executor& executor) const;

 private:
  class Sum;

  // Sends each part its rows of the `inputs`, which have `width` numbers a row, followed by `last`.
  // The sums of the answers go to the `outputs`. A side that is null has none.
  void exchange(Request request, std::size_t width, const std::array<const double*, 2>& inputs,
                const std::vector<double>& last, const std::array<double*, 2>& outputs,
                Executor& executor) const;

  Courier& courier_;
  Problem problem_;
  std::array<std::size_t, 2> size_{};
  // For each part and side, where its rows are among those of the whole.
  std::vector<std::array<std::vector<std::uint32_t>, 2>> places_;
};

}  // namespace duase
