import { Tool } from './index.js';

export const { CallID, Error } = Tool;
