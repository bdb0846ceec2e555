/** JSON trees and JSON-RPC messages, read and written without losing a field or a digit. */
@NullMarked
package dev.pluginhost.base.json;

import org.jspecify.annotations.NullMarked;
