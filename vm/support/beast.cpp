#include <boost/throw_exception.hpp>
#include <cstdlib>

// We call only what reports its errors by a code.
void boost::throw_exception(const std::exception&) { std::abort(); }
void boost::throw_exception(const std::exception&, const boost::source_location&) { std::abort(); }
