/** Stands in for a stored secret in answers. Sent back, it means "keep what is stored". */
export const MASK = "••••••••";
