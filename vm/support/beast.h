// Boost.Beast's WebSocket, set up the same way for all who use it.
#pragma once

#include <utility>

// Parts of Asio that we do not need, and that this compiler refuses.
#define BOOST_ASIO_DISABLE_BOOST_DATE_TIME
#define BOOST_ASIO_DISABLE_CO_AWAIT
#define BOOST_BEAST_USE_STD_STRING_VIEW
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/websocket/stream.hpp>
