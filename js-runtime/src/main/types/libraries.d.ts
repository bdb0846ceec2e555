// Files of the webjars, which the runtime's loader finds under library/. Each user states their type.
declare module 'library/*';
