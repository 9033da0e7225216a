/** The address holds the whole view, so that every case, trend and search can be linked to. */
export function currentRoute(): { id: string | null; metric: string | null; search: string } {
  const params = new URLSearchParams(location.hash.slice(1));
  return { id: params.get('case'), metric: params.get('metric'), search: params.get('search') ?? '' };
}

function href(params: Record<string, string>): string {
  return `#${new URLSearchParams(params).toString().replaceAll('%2F', '/').replaceAll('%3D', '=')}`;
}

export const caseHref = (id: string, metric?: string) => href(metric ? { case: id, metric } : { case: id });
export const searchHref = (search: string) => (search ? href({ search }) : '#');
