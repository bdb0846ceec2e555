package dev.pluginhost.serve.http;

/** Whom a route serves, beside the holder of the admin token, who may use every route. */
public enum Audience {
  /** Needs no token, and so must tell nothing about the user's projects. */
  ANYONE,
  /** Tokens that are limited to some tools of one project. */
  AGENTS,
  /** Tokens that read metrics. */
  MONITORING,
  /** A page that has signed in to the dashboard. */
  DASHBOARD,
  /** Nobody else. */
  ADMIN
}
