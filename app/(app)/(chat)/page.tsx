export default function ChatPage(): null {
  return null;
}
