#pragma once

namespace berth::base {

// Unmaps the code and constants of the program and its libraries. What is used again comes back from the page
// cache, so afterwards the resident set leaves out what only the start needed. Breakpoints that are set by
// then are lost.
void unmap_program_pages();

}  // namespace berth::base
