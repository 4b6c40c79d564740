// Putting a job kind's own messages into specs and statuses, and taking them out.
#pragma once

#include "sumito/v1/job.pb.h"

namespace sumito {

template <typename Message>
void Wrap(const Message& message, v1::Typed& typed) {
  typed.set_type(message.GetTypeName());
  typed.set_value(message.SerializeAsString());
}

template <typename Message>
bool Holds(const v1::Typed& typed) {
  return typed.type() == Message::descriptor()->full_name();
}

// An empty message if `typed` holds anything else.
template <typename Message>
Message Unwrap(const v1::Typed& typed) {
  Message message;
  if (!Holds<Message>(typed) || !message.ParseFromString(typed.value())) message.Clear();
  return message;
}

}  // namespace sumito
